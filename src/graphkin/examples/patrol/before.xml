<root BTCPP_format="4" main_tree_to_execute="Patrol">
  <BehaviorTree ID="Patrol">
    <ReactiveFallback name="Guard the yard">
      <Sequence name="Recharge">
        <BatteryBelow percent="15"/>
        <DriveTo goal="{dock}"/>
        <Dock/>
        <WaitForCharge percent="90"/>
      </Sequence>
      <Sequence name="Intruder">
        <SeesIntruder target="{intruder}"/>
        <SoundAlarm volume="0.8"/>
        <Follow target="{intruder}" distance="2.0"/>
      </Sequence>
      <Sequence name="Rounds">
        <NextWaypoint waypoint="{waypoint}"/>
        <DriveTo goal="{waypoint}"/>
        <LookAround degrees="360"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
